@param String label
@param String text
<div class="copy">
  <span>${label}</span>
  <div><code>${text}</code><button type="button" class="small" data-copy aria-label="Copy ${label}">Copy</button></div>
</div>
