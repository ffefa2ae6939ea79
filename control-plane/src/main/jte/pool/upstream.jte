@import io.nthpool.control.console.form.Form
@import io.nthpool.control.console.view.Frame
@import io.nthpool.control.pool.PoolView
@param Frame frame
@param PoolView pool
@param Form form
@template.pool.layout(frame = frame, pool = pool, tab = "upstream", content = @`
  @template.part.form(frame = frame, form = form, submit = "Save changes")
  @if(frame.canWrite())
    <section class="card row">
      <div><h2>Cached answers</h2><p class="muted">Empty the cache when the upstream's data has changed.</p></div>
      @template.part.action(frame = frame, url = frame.pool(pool.name()) + "/purge-cache", label = "Empty cache", style = "plain")
    </section>
  @endif
  @template.part.danger(frame, frame.pool(pool.name()) + "/delete", "Delete pool", "The keys of " + pool.name() + " go with it, and its waiting requests are refused.")
`)
