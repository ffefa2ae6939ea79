@param String what
@param String done
@param gg.jte.Content content
<section class="card stack" data-address="${done}">
  <div><h2>Copy your new ${what} now</h2><p class="muted">It is shown only this once.</p></div>
  ${content}
  <div class="actions"><a class="button primary" href="${done}">Done</a></div>
</section>
