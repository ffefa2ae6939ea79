@param String id
@param String label
@param String url
@param String current
<a href="${url}" aria-current="${id.equals(current) ? "page" : null}">@template.part.icon(id)${label}</a>
