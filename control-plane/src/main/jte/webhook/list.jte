@import io.nthpool.control.api.Paging
@import io.nthpool.control.console.form.Form
@import io.nthpool.control.console.view.Frame
@import io.nthpool.control.webhook.WebhookView
@param Frame frame
@param Paging.Page<WebhookView> webhooks
@param Form form
@template.part.layout(frame = frame, title = "Webhooks", menu = "webhooks", about = @`A pool tells its webhook when an async job ends.`, content = @`
  @template.part.table(frame = frame, page = webhooks, icon = "webhooks", none = "No webhooks yet",
    hint = @`Without one, callers poll for their jobs' results.`,
    head = @`<th>Webhook</th><th>URL</th>`,
    rows = @`
      @for(WebhookView webhook : webhooks.items())
        <tr>
          <td><a class="name" href="${frame.webhook(webhook.name())}">${webhook.name()}</a></td>
          <td class="fill"><code>${webhook.url()}</code></td>
        </tr>
      @endfor
    `)
  @if(frame.canWrite())
    @template.part.form(frame = frame, form = form, submit = "Create webhook")
  @endif
`)
