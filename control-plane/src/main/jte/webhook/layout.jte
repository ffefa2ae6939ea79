@import io.nthpool.control.console.view.*
@import io.nthpool.control.webhook.WebhookView
@param Frame frame
@param WebhookView webhook
@param String tab
@param gg.jte.Content content
!{String url = frame.webhook(webhook.name());}
@template.part.layout(frame = frame, title = webhook.name(), menu = "webhooks", parent = "Webhooks", parentUrl = frame.base() + "/webhooks",
  about = @`<code>${webhook.url()}</code>`,
  actions = @`@template.part.action(frame = frame, url = url + "/test", label = "Send a test event", style = "plain")`,
  tabs = @`@template.part.tabs(url, java.util.List.of("deliveries", "settings"), tab)`,
  content = content)
