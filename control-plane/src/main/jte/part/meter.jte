@import io.nthpool.control.console.view.Show
@param long used
@param long limit
<svg class="meter" aria-hidden="true"><rect width="${Show.percent(used, limit)}" height="100%"></rect></svg>
