// @ts-check
// Paper cannot be clicked, so all that is collapsed is opened while the page is printed.

function expandForPrinting() {
  const allDetails = [...document.querySelectorAll("details")];
  const closedDetails = allDetails.filter((details) => !details.open && !details.closest("th"));
  for (const details of closedDetails) details.open = true;

  function collapseAgain() {
    for (const details of closedDetails) details.open = false;
  }

  addEventListener("afterprint", collapseAgain, { once: true });
}

addEventListener("beforeprint", expandForPrinting);
