@import io.nthpool.control.api.Paging
@import io.nthpool.control.console.view.*
@import io.nthpool.control.webhook.*
@param Frame frame
@param WebhookView webhook
@param Paging.Page<Delivery> deliveries
@template.webhook.layout(frame = frame, webhook = webhook, tab = "deliveries", content = @`
  @template.part.poll(3)
  <div id="deliveries" hx-swap-oob="true">
    @template.part.table(frame = frame, page = deliveries, icon = "webhooks", none = "No deliveries yet",
      hint = @`Choose this webhook on a pool's Concurrency tab, and each of its jobs' ends is sent here.`,
      head = @`<th>Event</th><th>Status</th><th class="wide">Attempts (UTC)</th><td></td>`,
      rows = @`
        @for(Delivery delivery : deliveries.items())
          <tr class="top">
            <td class="event">
              <details id="event-${delivery.id().toString()}" hx-preserve="true">
                <summary class="name">${delivery.type()}</summary>
                <pre>${delivery.payload().toPrettyString()}</pre>
              </details>
              <small>${Show.time(delivery.createdAt())}</small>
            </td>
            <td>@template.part.badge(delivery.status())</td>
            <td class="wide">
              @for(Delivery.Attempt attempt : delivery.attempts())
                <small>${Show.time(attempt.at())} · <b>${Show.text(attempt.status() != null ? attempt.status() : attempt.error())}</b> in ${Show.count(attempt.durationMs())} ms</small>
              @endfor
              @if(delivery.nextAttemptAt() != null)<small>${Show.time(delivery.nextAttemptAt())} · next</small>@endif
            </td>
            <td class="end">@template.part.action(frame = frame, url = frame.path() + "/deliveries/" + delivery.id() + "/redeliver", label = "Resend")</td>
          </tr>
        @endfor
      `)
  </div>
`)
