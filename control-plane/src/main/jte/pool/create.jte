@import io.nthpool.control.console.form.Form
@import io.nthpool.control.console.view.Frame
@param Frame frame
@param Form form
@template.part.layout(frame = frame, title = "New pool", menu = "pools", parent = "Pools", parentUrl = frame.base() + "/pools", content = @`
  @template.part.form(frame = frame, form = form, submit = "Create pool", cancel = frame.base() + "/pools")
`)
