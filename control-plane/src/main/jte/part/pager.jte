@import io.nthpool.control.console.view.Frame
@param Frame frame
@param String next
@if(frame.laterPage() || next != null)
  <nav class="pager" aria-label="Pages">
    @if(frame.laterPage())<a id="first-page" class="button small" href="${frame.page(null)}">First page</a>@endif
    @if(next != null)<a id="next-page" class="button small" rel="next" href="${frame.page(next)}">Next page</a>@endif
  </nav>
@endif
