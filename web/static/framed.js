// The pages that a learning system shows in a frame. Without this script, a link is sent back by a button.
document.querySelector("[data-sends-itself]")?.submit();

// The platform closes the frame or the window of a dynamic registration when it gets this message, which holds nothing secret.
const close = document.getElementById("close");
if (close) {
  close.hidden = false;
  close.addEventListener("click", () => (window.opener ?? window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*"));
}
