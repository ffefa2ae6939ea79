@import io.nthpool.control.console.form.Form
@import io.nthpool.control.console.view.Frame
@param Frame frame
@param String name
@param Form form
@template.part.layout(frame = frame, title = name, menu = "budgets", parent = "Capacity", parentUrl = frame.base() + "/budgets",
  actions = @`
    @if(frame.canWrite())
      <form class="actions" action="${frame.path()}">
        <div class="input"><input name="add" required aria-label="Name of a pool to add" placeholder="A pool's name" autocapitalize="none"></div>
        <button>Add pool</button>
      </form>
    @endif
  `,
  content = @`
    @template.part.form(frame = frame, form = form, submit = "Save changes", cancel = frame.base() + "/budgets")
    @template.part.danger(frame, frame.path() + "/delete", "Delete budget", "Take every pool out of " + name + " first.")
  `)
