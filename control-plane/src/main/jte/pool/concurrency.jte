@import gg.jte.Content
@import io.nthpool.control.console.form.Form
@import io.nthpool.control.console.view.*
@import io.nthpool.control.pool.PoolView
@param Frame frame
@param PoolView pool
@param Form form
!{Content sum = @`
  <p class="note">
    Set your clients' timeout above
    <output id="client-timeout" for="queue.timeoutMs requestTimeoutMs">${Show.count(pool.settings().queue().timeoutMs() + pool.settings().requestTimeoutMs())}</output> ms,
    the sum of the two timeouts.
  </p>
`;}
@template.pool.layout(frame = frame, pool = pool, tab = "concurrency", content = @`
  @template.part.form(frame = frame, form = form, submit = "Save changes", notes = java.util.Map.of("Queue and timeouts", sum))
`)
