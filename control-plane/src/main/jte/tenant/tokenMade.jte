@import io.nthpool.control.console.view.Frame
@import io.nthpool.control.tenant.Token
@param Frame frame
@param Token.TokenView token
@template.part.layout(frame = frame, title = "Tokens", menu = "tokens", content = @`
  @template.part.secret(what = "token", done = frame.base() + "/tokens", content = @`@template.part.copy("Token", token.token())`)
`)
