// @ts-check
// Paper cannot be clicked, so all that is collapsed is opened while the page is printed.

function expandForPrinting() {
  const allDetails = [...getElement("main").querySelectorAll("details")];
  const closedDetails = allDetails.filter((details) => !details.open);
  for (const details of closedDetails) details.open = true;

  function collapseAgain() {
    for (const details of closedDetails) details.open = false;
  }

  addEventListener("afterprint", collapseAgain, { once: true });
}

addEventListener("beforeprint", expandForPrinting);
