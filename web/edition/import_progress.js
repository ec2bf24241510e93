// Displays an import's progress. Python can't build a page meanwhile, because the import blocks its only thread.

/**
 * @param {[number, number]} progress the counts of processed games and of all games
 * @param {Record<string, string>} strings
 */
export function showImportProgress(progress, strings) {
  const countTexts = progress.map((count) => count.toLocaleString(document.documentElement.lang || undefined));
  document.getElementById("dialog-title")?.replaceChildren(`${strings.importing} ${countTexts.join(" / ")}`);
}
