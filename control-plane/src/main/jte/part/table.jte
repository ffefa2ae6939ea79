@import gg.jte.Content
@import io.nthpool.control.api.Paging
@import io.nthpool.control.console.view.Frame
@param Frame frame
@param Paging.Page<?> page
@param String icon
@param String none
@param Content hint
@param Content head
@param Content rows
<%-- One page of a list, or what to do about an empty one. --%>
<section class="card flush">
  @if(page.items().isEmpty())
    @template.part.empty(frame, icon, none, hint)
  @else
    <div class="scroll">
      <table>
        <thead><tr>${head}</tr></thead>
        <tbody>${rows}</tbody>
      </table>
    </div>
  @endif
  @template.part.pager(frame, page.next())
</section>
