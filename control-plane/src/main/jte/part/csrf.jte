@import io.nthpool.control.console.session.Session
@import io.nthpool.control.console.view.Frame
@param Frame frame
<input type="hidden" name="${Session.CSRF_FIELD}" value="${frame.csrfToken()}">
