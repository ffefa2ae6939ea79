@import io.nthpool.control.api.Problem
@import io.nthpool.control.console.view.Frame
@param Frame frame
@param Problem problem
!{gg.jte.Content message = @`
  <section class="card empty" role="alert">
    @template.part.icon("alert")
    <h2>${problem.detail()}.</h2>
    <p><code>${problem.status()} ${problem.code()}</code></p>
    <a class="button" href="/console">Back to the console</a>
  </section>
`;}
@if(frame.actor() == null)
  @template.part.document(title = problem.title(), content = @`<main class="alone">${message}</main>`)
@else
  @template.part.layout(frame = frame, title = problem.title(), content = message)
@endif
