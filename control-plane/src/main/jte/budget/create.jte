@import io.nthpool.control.console.form.Form
@import io.nthpool.control.console.view.Frame
@param Frame frame
@param Form form
@template.part.layout(frame = frame, title = "New budget", menu = "budgets", parent = "Capacity", parentUrl = frame.base() + "/budgets", content = @`
  @template.part.form(frame = frame, form = form, submit = "Create budget", cancel = frame.base() + "/budgets")
`)
