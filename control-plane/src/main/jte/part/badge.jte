@import io.nthpool.control.console.view.Show
@param Object state
<span class="badge" data-state="${Show.words(state)}">${Show.words(state)}</span>
