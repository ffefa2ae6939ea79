@import io.nthpool.control.console.form.Form
@import io.nthpool.control.console.view.Frame
@import io.nthpool.control.pool.PoolView
@param Frame frame
@param PoolView pool
@param Form form
@template.pool.layout(frame = frame, pool = pool, tab = "keys", content = @`
  @template.part.form(frame = frame, form = form, submit = "Save changes", cancel = frame.pool(pool.name()) + "/keys")
`)
