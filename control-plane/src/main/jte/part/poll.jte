@param int seconds
<%-- Fetches this same page again, and replaces the elements that are marked hx-swap-oob. --%>
<div hx-get="" hx-trigger="every ${seconds}s" hx-swap="none" hx-sync="this:drop" hidden></div>
