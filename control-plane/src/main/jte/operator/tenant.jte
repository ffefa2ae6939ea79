@import io.nthpool.control.console.form.Form
@import io.nthpool.control.console.view.*
@param Frame frame
@param Form form
!{boolean isNew = form.etag() == null;}
@template.part.layout(frame = frame, title = isNew ? "New tenant" : frame.tenant(), menu = "tenants", parent = "Tenants", parentUrl = Links.TENANTS, content = @`
  @template.part.form(frame = frame, form = form, submit = isNew ? "Create tenant" : "Save changes", cancel = Links.TENANTS)
  @if(!isNew)
    @template.part.danger(frame, frame.base() + "/delete", "Delete tenant", "The tokens and audit log of " + frame.tenant() + " go with it. It must have no pools or budgets.")
  @endif
`)
