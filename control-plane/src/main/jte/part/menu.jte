@import io.nthpool.control.console.view.*
@param Frame frame
@param String current
<aside class="sidebar">
  <a class="brand" href="/console"><img src="/console/assets/logo.svg" alt="" width="26" height="26">Nthpool</a>
  <nav aria-label="Main">
    @if(frame.tenant() != null)
      <h2>Tenant <b>${frame.tenant()}</b></h2>
      @template.part.menuItem("pools", "Pools", frame.base() + "/pools", current)
      @template.part.menuItem("budgets", "Capacity", frame.base() + "/budgets", current)
      @template.part.menuItem("webhooks", "Webhooks", frame.base() + "/webhooks", current)
      @template.part.menuItem("usage", "Plan and usage", frame.base() + "/usage", current)
      @template.part.menuItem("tokens", "Tokens", frame.base() + "/tokens", current)
      @template.part.menuItem("audit", "Audit", frame.base() + "/audit", current)
    @endif
    @if(frame.isOperator())
      <h2>Operator</h2>
      @template.part.menuItem("tenants", "Tenants", Links.TENANTS, current)
      @template.part.menuItem("plans", "Plans", Links.PLANS, current)
      @template.part.menuItem("nodes", "Gateways", Links.NODES, current)
    @endif
    <h2>Reference</h2>
    @template.part.menuItem("api", "REST API", "/swagger-ui/index.html", current)
  </nav>
  <form class="account" method="post" action="/console/sign-out">
    @template.part.csrf(frame)
    <span title="${frame.actor().label()}">${Show.words(frame.actor().kind())}</span>
    <button class="small">Sign out</button>
  </form>
</aside>
