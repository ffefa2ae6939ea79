@import io.nthpool.control.console.view.*
@import io.nthpool.control.pool.*
@param Frame frame
@param PoolView pool
@param String url
@param PoolKey.KeyView key
@param boolean pending
@template.pool.layout(frame = frame, pool = pool, tab = "keys", content = @`
  @if(pending)<p class="banner warn">${Notice.PENDING.text()}</p>@endif
  @template.part.secret(what = "key", done = frame.pool(pool.name()) + "/keys", content = @`
    @template.part.copy("Key", key.key())
    @template.part.copy("Signing secret", key.signingSecret())
    @if(key.settings().requireSignature())
      <p class="note">Each request to <code>${url}</code> with this key also needs an <code>X-Nthpool-Signature</code>, made with the signing secret.</p>
    @else
      @template.pool.curl(url, key.key())
    @endif
  `)
`)
