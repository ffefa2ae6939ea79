@import gg.jte.Content
@import io.nthpool.control.console.form.Form
@import io.nthpool.control.console.view.Frame
@param Frame frame
@param String name
@param Form form
<%-- The field belongs to a form of its own, which only asks for this page with one more share on it. --%>
!{Content add = @`
  @if(frame.canWrite())
    <div class="note row">
      <div class="input"><input form="add-pool" name="add" required aria-label="Name of a pool to add" placeholder="A pool's name" autocapitalize="none"></div>
      <button form="add-pool">Add pool</button>
    </div>
  @endif
`;}
@template.part.layout(frame = frame, title = name, menu = "budgets", parent = "Capacity", parentUrl = frame.base() + "/budgets", content = @`
  @template.part.form(frame = frame, form = form, submit = "Save changes", cancel = frame.base() + "/budgets", notes = java.util.Map.of("Pools", add))
  <form id="add-pool" action="${frame.path()}" hidden></form>
  @template.part.danger(frame, frame.path() + "/delete", "Delete budget", "Take every pool out of " + name + " first.")
`)
