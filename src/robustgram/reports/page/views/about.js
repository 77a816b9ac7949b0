// @ts-check
// The view of a written report that describes its texts, its model and the model's training.

/** @typedef {{epoch: number, loss: number}} EpochLoss */

const LOSS_MEANING =
  "The loss is the model’s error on the texts that it learns from, in each pass (epoch) " +
  "through them. A lower loss does not always mean better vectors.";

/** The paragraph on how many words the model has, and how many of them the page holds. */
function modelSizeParagraph() {
  const { total, least, dim } = data.model;
  let size = `The model has ${formatNumber(total)} different words`;
  if (least != null && least > 1) size += `, each with at least ${least} uses`;
  const coverage = isVocabularyCut()
    ? `This page holds the ${formatNumber(data.words.length)} ${firstWordsPhrase()}.`
    : "This page holds them all.";
  return paragraph(
    `${size}. A word’s vector is a list of ${formatCount(dim, "number")} that sums up the ` +
      `word’s contexts, which are the words around it. ${coverage}`,
  );
}

/** The collapsed table of the flags that trained the model, or null if none are on record. */
function optionsTable() {
  const { options = [] } = data.model;
  if (options.length === 0) return null;
  /** @type {Column<[flag: string, value: string]>[]} */
  const columns = [
    { title: "Option", cell: ([flag]) => flag },
    { title: "Value", cell: ([, value]) => userText(value) },
  ];
  return collapsible(
    "Show the options that the model was trained with",
    dataTable("Options", columns, options),
  );
}

/** The losses that are on record, with their epochs counted from 1. */
function recordedLosses() {
  /** @type {EpochLoss[]} */
  const rows = [];
  for (const [index, loss] of data.model.losses.entries()) {
    if (loss !== null) rows.push({ epoch: index + 1, loss });
  }
  return rows;
}

/**
 * The line of the loss over the epochs, with its two ends marked and named.
 * @param {EpochLoss[]} rows
 */
function lossFigure(rows) {
  const width = Math.min(figureWidth(), 520);
  const box = { left: 54, right: width - 8, top: 30, bottom: 180 };
  const losses = rows.map((row) => row.loss);
  const { toY, grid } = valueScale(losses, 4, box);

  // The line stops short of the box's sides, to leave room for the names under its ends.
  const lineLeft = box.left + 30;
  const lineWidth = box.right - 36 - lineLeft;
  const stepCount = Math.max(data.model.losses.length - 1, 1);
  /** @param {number} epoch */
  const toX = (epoch) => lineLeft + (lineWidth * (epoch - 1)) / stepCount;

  const coordinates = rows.map(({ epoch, loss }) => `${toX(epoch)},${toY(loss)}`);
  const line = svgPolyline(coordinates, { "stroke-width": 2 });
  const ends = unique([rows[0], lastOf(rows)]);
  const dots = ends.map(({ epoch, loss }) =>
    svg("circle", { cx: toX(epoch), cy: toY(loss), r: 3 }),
  );
  const names = ends.map(({ epoch }) =>
    svgText(toX(epoch), box.bottom + 20, `pass ${epoch}`, { "text-anchor": "middle" }),
  );

  const firstLoss = formatDecimal(losses[0], 3);
  const lastLoss = formatDecimal(lastOf(losses), 3);
  const label = `The loss goes from ${firstLoss} to ${lastLoss}.`;
  const title = panelTitle(0, 16, "The model’s error (loss) in each pass");
  const shapes = [title, grid, inColour("soft", names), inColour("series-0", line, dots)];
  return figure(label, width, box.bottom + 26, shapes);
}

/** The section on the model's training, or null if no loss is on record. */
function lossSection() {
  const rows = recordedLosses();
  if (rows.length === 0) return null;
  const drawing = lossFigure(rows);
  const sourceText = `From ${textsOfModel()}.`;
  const tableButton = csvButton({
    name: "loss",
    columns: ["epoch", "loss"],
    rows,
    texts: textsOfModel(),
    description: "The model’s training.",
  });
  const figureButton = svgButton({
    name: "loss",
    getFigure: () => drawing,
    title: "The loss in each pass",
    caption: `${sourceText} ${LOSS_MEANING}`,
  });
  return section(
    "loss",
    "Training",
    sourceLine(sourceText),
    drawing,
    note(LOSS_MEANING),
    controls(tableButton, figureButton),
  );
}

/** @returns {Content} */
function aboutView() {
  const modelSource = sourceLine(`From ${textsOfModel()}.`);
  return [
    viewHeading("About the texts and the model"),
    groupsSection(),
    section("model", "The model", modelSource, modelSizeParagraph(), optionsTable()),
    lossSection(),
  ];
}
