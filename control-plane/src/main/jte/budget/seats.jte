@import io.nthpool.control.budget.BudgetStatus
@import io.nthpool.control.console.view.*
@import io.nthpool.model.settings.BudgetMode
@param Frame frame
@param BudgetStatus status
!{boolean auto = status.mode() == BudgetMode.AUTO;}
!{int place = 0;}
<div class="scroll">
  <table>
    <thead><tr><th>Pool</th><th class="number">${auto ? "Pin" : "Share"}</th>@if(auto)<th class="number">Float</th>@endif<th class="number">In flight</th><th class="number">Queued</th></tr></thead>
    <tbody>
      @for(var seat : status.pools().entrySet())
        <tr>
          <td><span class="swatch" data-colour="${CapacityBar.colour(place++)}"></span><a id="seat-${seat.getKey()}" class="name" href="${frame.pool(seat.getKey())}">${seat.getKey()}</a></td>
          <td class="number">${Show.count(seat.getValue().pin())}</td>
          @if(auto)<td class="number">${Show.count(seat.getValue().floatHeld())}</td>@endif
          <td class="number">${Show.count(seat.getValue().inFlight())}</td>
          <td class="number">${Show.count(seat.getValue().queued())}</td>
        </tr>
      @endfor
    </tbody>
  </table>
</div>
