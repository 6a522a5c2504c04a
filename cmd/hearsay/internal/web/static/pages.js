// The few things that a page cannot do in HTML alone.

// A refresh by <meta> only scrolls, if the address has a #fragment.
if (document.querySelector("[data-busy]")) setTimeout(() => location.reload(), 2000);

// After Back, a browser shows what was typed for the next page, above this page's answer.
addEventListener("pageshow", (event) => {
  if (event.persisted) for (const form of document.forms) form.reset();
});

// A claim's link leads into the mail's text, and Tab would go on from there, past the claim's card.
// The browser moves the focus itself, so this waits for that.
const focusCard = () => setTimeout(() => {
  const claim = document.querySelector(".anchor:target");
  if (claim) document.getElementById(claim.id.replace("claim-", "verdict-")).focus({ preventScroll: true });
});
addEventListener("pageshow", focusCard);
addEventListener("hashchange", focusCard);
addEventListener("click", (event) => event.target.closest('a[href^="#claim-"]') && focusCard());
