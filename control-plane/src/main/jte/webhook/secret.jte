@import io.nthpool.control.console.view.Frame
@import io.nthpool.control.webhook.WebhookView
@param Frame frame
@param WebhookView webhook
@template.webhook.layout(frame = frame, webhook = webhook, tab = "settings", content = @`
  @template.part.secret(what = "secret", done = frame.webhook(webhook.name()), content = @`@template.part.copy("Signing secret", webhook.secret())`)
`)
