@import io.nthpool.control.console.view.Frame
@param Frame frame
@param String url
@param String label
@param String about
@if(frame.canWrite())
  <section class="card row">
    <div><h2>${label}</h2><p class="muted">${about}</p></div>
    @template.part.action(frame = frame, url = url, label = label, confirm = about + " This cannot be undone.", style = "danger")
  </section>
@endif
