@import io.nthpool.control.console.form.Form
@import io.nthpool.control.console.view.*
@param Frame frame
@param String name
@param Form form
@template.part.layout(frame = frame, title = name != null ? name : "New plan", menu = "plans", parent = "Plans", parentUrl = Links.PLANS, content = @`
  @template.part.form(frame = frame, form = form, submit = name != null ? "Save changes" : "Create plan", cancel = Links.PLANS)
  @if(name != null)
    @template.part.danger(frame, frame.path() + "/delete", "Delete plan", "Move every tenant off " + name + " first.")
  @endif
`)
