@param String next
@param boolean refused
@template.part.document(title = "Sign in", content = @`
  <main class="alone">
    <p class="brand"><img src="/console/assets/logo.svg" alt="" width="32" height="32">Nthpool</p>
    <form class="card" method="post" action="/console/sign-in">
      <h1>Sign in</h1>
      <input type="hidden" name="next" value="${next}">
      <div class="field">
        <label for="token">Token</label>
        <div class="input"><input id="token" name="token" type="password" autocomplete="current-password" required autofocus aria-invalid="${refused ? "true" : null}" aria-describedby="token-note"></div>
        @if(refused)
          <p id="token-note" class="error" role="alert">That token is unknown or has been revoked. A pool's key does not sign in.</p>
        @else
          <p id="token-note" class="help">A tenant's token, or the operator's. <code>nthpool up</code> prints where the operator's is.</p>
        @endif
      </div>
      <button class="primary">Sign in</button>
    </form>
  </main>
`)
