@import io.nthpool.control.console.view.Frame
@param Frame frame
@param String icon
@param String none
@param gg.jte.Content hint
<div class="empty">
  @template.part.icon(icon)
  <h2>${frame.laterPage() ? "Nothing more" : none}</h2>
  @if(!frame.laterPage())<p>${hint}</p>@endif
</div>
