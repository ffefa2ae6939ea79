@import io.nthpool.control.api.Paging
@import io.nthpool.control.console.form.Form
@import io.nthpool.control.console.view.*
@import io.nthpool.control.tenant.Token
@param Frame frame
@param Paging.Page<Token.TokenView> tokens
@param Form form
@template.part.layout(frame = frame, title = "Tokens", menu = "tokens", about = @`A token signs in to this console and to the REST API.`, content = @`
  @template.part.table(frame = frame, page = tokens, icon = "tokens", none = "No tokens yet",
    hint = @`Until this tenant has one, only the operator can manage it.`,
    head = @`<th>Token</th><th>Role</th><th class="wide">Made (UTC)</th><td></td>`,
    rows = @`
      @for(var token : tokens.items())
        !{String name = token.name().isEmpty() ? token.id().toString() : token.name();}
        <tr>
          <td class="name">${name}</td>
          <td>${Show.words(token.role())}</td>
          <td class="wide">${Show.time(token.createdAt())}</td>
          <td class="end">@template.part.action(frame = frame, url = frame.base() + "/tokens/" + token.id() + "/delete", label = "Revoke", confirm = "Whoever uses the token " + name + " is signed out at once.")</td>
        </tr>
      @endfor
    `)
  @if(frame.canWrite())
    @template.part.form(frame = frame, form = form, submit = "Create token")
  @endif
`)
