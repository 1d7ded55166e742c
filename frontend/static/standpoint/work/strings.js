/** Everything that the annotator's screens say, in every language that they speak. */

/** @typedef {{en: string, de: string}} Phrase */

export const CATALOGUE = {
  instructions: { en: "Instructions", de: "Anleitung" },
  nextPart: { en: "That part is done. Here is the next.", de: "Dieser Teil ist geschafft. Es folgt der nächste." },
  instructionsChanged: { en: "The instructions have changed.", de: "Die Anleitung wurde geändert." },
  howTo: { en: "How to answer", de: "So antworten Sie" },
  start: { en: "Start", de: "Starten" },
  resume: { en: "Continue", de: "Fortfahren" },
  close: { en: "Close", de: "Schließen" },
  cancel: { en: "Cancel", de: "Abbrechen" },
  next: { en: "Next", de: "Weiter" },
  back: { en: "Back", de: "Zurück" },
  forward: { en: "Forward", de: "Vor" },
  reload: { en: "Reload", de: "Neu laden" },
  progress: { en: "Progress", de: "Fortschritt" },
  count: { en: "{done} of {total} done", de: "{done} von {total} erledigt" },
  earlierAnswer: { en: "Earlier answer", de: "Frühere Antwort" },
  earlierSkip: { en: "Skipped earlier", de: "Übersprungen" },
  preview: { en: "Preview: nothing you do here is stored.", de: "Vorschau: Hier wird nichts gespeichert." },
  keyBack: { en: "Go back to correct an answer", de: "Zurückgehen und eine Antwort korrigieren" },
  keyForward: { en: "Go forward again", de: "Wieder vorgehen" },
  keySkip: { en: "Skip, with a reason", de: "Mit Begründung überspringen" },
  keyInstructions: { en: "Show the instructions", de: "Die Anleitung anzeigen" },
  savedAsYouGo: {
    en: "Each answer is saved as you give it. To go on later, open the same link in this browser.",
    de: "Jede Antwort wird sofort gespeichert. Um später weiterzumachen, öffnen Sie denselben Link in diesem Browser.",
  },
  savedInThisTab: {
    en: "Each answer is saved as you give it. This computer is shared, so keep this tab open until you are done.",
    de: "Jede Antwort wird sofort gespeichert. Dieser Computer wird geteilt. Lassen Sie den Tab offen, bis Sie fertig sind.",
  },

  menu: { en: "Menu", de: "Menü" },
  keyMenu: { en: "Report, comment or withdraw", de: "Melden, kommentieren oder widerrufen" },
  blur: { en: "Blur", de: "Verdecken" },
  keyBlur: { en: "Blur the text, or show it", de: "Den Text verdecken oder zeigen" },
  blurAlways: { en: "Blur each new text until I ask to see it", de: "Jeden neuen Text erst verdeckt anzeigen" },
  veiled: { en: "The text is blurred", de: "Der Text ist verdeckt" },
  reveal: { en: "Show the text", de: "Text zeigen" },
  pause: { en: "Pause", de: "Pause" },
  pauseHint: { en: "Hides the text and stops the clock.", de: "Blendet den Text aus und hält die Zeit an." },
  resting: { en: "Paused", de: "Pause" },
  restingDetail: {
    en: "Take the time you need. It does not count towards your answer.",
    de: "Nehmen Sie sich die Zeit, die Sie brauchen. Sie zählt nicht zu Ihrer Antwort.",
  },
  report: { en: "Report this text", de: "Diesen Text melden" },
  reportHint: {
    en: "If it is illegal, names a private person, or should not be here.",
    de: "Wenn er rechtswidrig ist, Privatpersonen nennt oder nicht hierher gehört.",
  },
  reportWhy: { en: "What is wrong with it?", de: "Was stimmt damit nicht?" },
  reportSkip: { en: "Skip it as well", de: "Außerdem überspringen" },
  comment: { en: "Write to the researchers", de: "Den Forschenden schreiben" },
  commentHint: { en: "Leave a comment on the study.", de: "Hinterlassen Sie einen Kommentar zur Studie." },
  commentWhat: { en: "Your comment", de: "Ihr Kommentar" },
  noteHint: {
    en: "The researchers read this with your pseudonym, and cannot reply here.",
    de: "Die Forschenden lesen dies unter Ihrem Pseudonym und können hier nicht antworten.",
  },
  noteMissing: { en: "Write a few words first.", de: "Schreiben Sie zuerst ein paar Worte." },
  noteSent: { en: "Thank you. It has been sent.", de: "Vielen Dank. Ihre Nachricht wurde gesendet." },
  send: { en: "Send", de: "Senden" },
  notSent: {
    en: "No connection. Please try again in a moment.",
    de: "Keine Verbindung. Bitte versuchen Sie es gleich noch einmal.",
  },
  withdraw: { en: "Withdraw from the study", de: "Teilnahme widerrufen" },
  withdrawHint: { en: "Stop, and have your data erased.", de: "Aufhören und Ihre Daten löschen lassen." },
  withdrawWhat: {
    en: "All your answers and all you have said about yourself will be erased from this study. You get no completion code. This cannot be undone.",
    de: "Alle Ihre Antworten und Angaben werden aus dieser Studie gelöscht. Sie erhalten keinen Abschlusscode. Das lässt sich nicht rückgängig machen.",
  },
  withdrawPaid: {
    en: "So that you can still be paid, we keep your id on the site that sent you, whether you finished, and your payments. They are no longer linked to any answer.",
    de: "Damit Sie noch bezahlt werden können, behalten wir Ihre Kennung bei der vermittelnden Plattform, ob Sie fertig wurden, und Ihre Zahlungen. Sie sind mit keiner Antwort mehr verknüpft.",
  },
  withdrawReleased: {
    en: "Your answers are also taken out of the datasets kept here. Results already worked out from them stay, and so do backups and copies that were downloaded. A statement of yours stays, in your words, only if the researchers merged someone else’s similar one with it.",
    de: "Ihre Antworten werden auch aus den hier gespeicherten Datensätzen entfernt. Schon berechnete Ergebnisse bleiben, ebenso Sicherungen und heruntergeladene Kopien. Eine Aussage von Ihnen bleibt, in Ihren Worten, nur dann, wenn die Forschenden eine ähnliche von jemand anderem damit zusammengeführt haben.",
  },
  withdrawConfirm: { en: "Erase my data", de: "Meine Daten löschen" },
  withdrawn: { en: "You have withdrawn", de: "Ihre Teilnahme ist widerrufen" },
  withdrawnDetail: {
    en: "Your answers are erased from the study and from this browser. You can close this page.",
    de: "Ihre Antworten wurden aus der Studie und aus diesem Browser gelöscht. Sie können diese Seite schließen.",
  },
  partlyWithdrawn: { en: "What you gave in this browser is erased", de: "Ihre Angaben aus diesem Browser sind gelöscht" },
  partlyWithdrawnDetail: {
    en: "Your id was also used in another browser, and what was given there stays. To erase that too, withdraw in that browser, or message the researchers on the site that sent you.",
    de: "Ihre Kennung wurde auch in einem anderen Browser verwendet, und die Angaben von dort bleiben erhalten. Um auch sie zu löschen, widerrufen Sie in jenem Browser oder schreiben Sie den Forschenden über die vermittelnde Plattform.",
  },
  usedBefore: { en: "This id has been used here before", de: "Diese Kennung wurde hier schon verwendet" },
  usedBeforeDetail: {
    en: "If the id in this link is yours, you can take part in this browser. You will not see anything that was answered before, and you are paid once.",
    de: "Wenn die Kennung in diesem Link Ihre ist, können Sie in diesem Browser teilnehmen. Frühere Antworten sehen Sie nicht, und Sie werden einmal bezahlt.",
  },
  joinAgain: { en: "Take part again", de: "Erneut teilnehmen" },
  joinHere: { en: "Take part in this browser", de: "In diesem Browser teilnehmen" },
  handOver: { en: "Start for the next person", de: "Für die nächste Person starten" },
  handOverHint: { en: "Ends your turn at this computer.", de: "Beendet Ihre Sitzung an diesem Computer." },
  handOverWhat: {
    en: "The answers that you have given are kept, but you cannot come back to go on.",
    de: "Ihre bisherigen Antworten bleiben erhalten, aber Sie können danach nicht mehr weitermachen.",
  },

  saved: { en: "Saved", de: "Gespeichert" },
  unsent: { en: "{count} waiting", de: "{count} ausstehend" },
  unsaved: { en: "{count} not saved", de: "{count} abgelehnt" },
  changed: { en: "Change not saved", de: "Nicht gespeichert" },
  changedDetail: {
    en: "You have begun to change this answer. Finish it, or keep the answer that you gave before.",
    de: "Sie haben begonnen, diese Antwort zu ändern. Schließen Sie das ab, oder behalten Sie Ihre frühere Antwort.",
  },
  finishChange: { en: "Finish the change", de: "Änderung abschließen" },
  keepEarlier: { en: "Keep the earlier answer", de: "Frühere Antwort behalten" },
  tooSoon: {
    en: "That press came too soon to count.",
    de: "Diese Eingabe kam zu früh und zählt nicht.",
  },
  advancing: { en: "One moment …", de: "Einen Moment …" },
  retrying: { en: "No connection. This page keeps trying.", de: "Keine Verbindung. Die Seite versucht es weiter." },
  refusal: { en: "This answer was not saved:", de: "Diese Antwort wurde nicht gespeichert:" },
  redo: { en: "Answer again", de: "Erneut antworten" },
  discard: { en: "Discard", de: "Verwerfen" },

  skip: { en: "Skip", de: "Überspringen" },
  skipWhy: { en: "Why are you skipping this one?", de: "Warum überspringen Sie diesen Text?" },
  skipUnclear: { en: "I don't understand it", de: "Ich verstehe ihn nicht" },
  skipBroken: { en: "It is broken or in another language", de: "Er ist fehlerhaft oder in einer anderen Sprache" },
  skipUpsetting: { en: "I would rather not read it", de: "Ich möchte ihn lieber nicht lesen" },
  skipOther: { en: "Another reason", de: "Ein anderer Grund" },
  skipMissing: { en: "Choose or write a reason.", de: "Wählen oder schreiben Sie einen Grund." },

  loading: { en: "One moment", de: "Einen Moment" },
  loadingDetail: { en: "This page goes on by itself.", de: "Es geht gleich von selbst weiter." },
  sending: { en: "Saving your answers", de: "Ihre Antworten werden gespeichert" },
  sendingDetail: { en: "Please keep this page open.", de: "Bitte lassen Sie diese Seite geöffnet." },
  offline: { en: "No connection", de: "Keine Verbindung" },
  offlineDetail: {
    en: "Please keep this page open. Your answers are kept here and sent as soon as the connection is back.",
    de: "Bitte lassen Sie diese Seite geöffnet. Ihre Antworten bleiben erhalten und werden gesendet, sobald die Verbindung wieder steht.",
  },
  waiting: { en: "Nothing to do just now", de: "Gerade gibt es nichts zu tun" },
  waitingDetail: {
    en: "More may become free soon. This page goes on by itself.",
    de: "Vielleicht wird bald mehr frei. Es geht dann von selbst weiter.",
  },
  briefDetail: {
    en: "Please keep this page open. It goes on by itself within a minute.",
    de: "Bitte lassen Sie diese Seite geöffnet. Spätestens in einer Minute geht es von selbst weiter.",
  },
  paused: { en: "This round is not open just now", de: "Diese Runde ist gerade nicht geöffnet" },
  pausedDetail: {
    en: "This page goes on by itself when it opens. You can also come back later.",
    de: "Sobald sie öffnet, geht es von selbst weiter. Sie können auch später wiederkommen.",
  },
  closed: { en: "This round has ended", de: "Diese Runde ist beendet" },
  closedDetail: { en: "Thank you. You can close this page.", de: "Vielen Dank. Sie können diese Seite schließen." },
  refused: { en: "Some answers are not saved", de: "Einige Antworten sind nicht gespeichert" },
  refusedDetail: { en: "Answer them again, or discard them.", de: "Antworten Sie erneut oder verwerfen Sie sie." },
  finished: { en: "All done, thank you", de: "Fertig, vielen Dank" },
  finishedDetail: {
    en: "All your answers are saved. You can close this page.",
    de: "Alle Ihre Antworten sind gespeichert. Sie können diese Seite schließen.",
  },
  full: { en: "Nothing is left to do", de: "Es gibt nichts mehr zu tun" },
  fullDetail: {
    en: "This round has all the answers it needs. Thank you for coming.",
    de: "Diese Runde hat alle nötigen Antworten. Danke für Ihr Interesse.",
  },
  previewed: { en: "End of the preview", de: "Ende der Vorschau" },
  previewedDetail: { en: "Nothing was stored.", de: "Es wurde nichts gespeichert." },
  failed: { en: "This page cannot go on", de: "Hier geht es nicht weiter" },
  failedDetail: { en: "Reload it to try again.", de: "Laden Sie die Seite neu, um es noch einmal zu versuchen." },

  "option.favor": { en: "Favor", de: "Dafür" },
  "option.against": { en: "Against", de: "Dagegen" },
  "option.none": { en: "None", de: "Weder noch" },
  "option.neutral": { en: "Neutral", de: "Neutral" },
  "option.yes": { en: "Yes", de: "Ja" },
  "option.no": { en: "No", de: "Nein" },
  "option.irony": { en: "Irony", de: "Ironie" },
  "option.incomprehensible": { en: "Incomprehensible", de: "Unverständlich" },

  thread: { en: "Earlier in the thread", de: "Bisheriger Verlauf" },
  reply: { en: "Reply", de: "Antwort" },
  suggestion: {
    en: "A model suggests {label}. It can be wrong.",
    de: "Ein Modell schlägt {label} vor. Es kann sich irren.",
  },
  optional: { en: "optional", de: "freiwillig" },
  decline: { en: "Prefer not to say", de: "Keine Angabe" },
  required: { en: "Please answer this question.", de: "Bitte beantworten Sie diese Frage." },
  noComma: { en: "Clear the box and type the number without commas, as in 2.5 or 45000.", de: "Bitte ohne Komma eingeben." },
  keyQuestion: { en: "Move between questions", de: "Zwischen den Fragen wechseln" },
  keyConfirm: { en: "Save and go on", de: "Speichern und weiter" },

  stanceQuestion: {
    en: "What is the author's stance towards {target}?",
    de: "Welche Haltung zeigt der Text zu {target}?",
  },
  stanceQuestionBare: { en: "What is the author's stance?", de: "Welche Haltung zeigt der Text?" },
  stanceHelp: {
    en: "Read the text and choose the label that fits.",
    de: "Lesen Sie den Text und wählen Sie, was passt.",
  },

  ratingQuestion: { en: "Read the text and answer the questions.", de: "Lesen Sie den Text und beantworten Sie die Fragen." },
  target: { en: "Target", de: "Ziel" },

  agreementQuestion: { en: "Do you agree with this statement?", de: "Stimmen Sie dieser Aussage zu?" },
  agreementHelp: {
    en: "Give your own view. There are no right or wrong answers.",
    de: "Gefragt ist Ihre eigene Meinung. Es gibt kein Richtig oder Falsch.",
  },
  agree: { en: "Agree", de: "Stimme zu" },
  disagree: { en: "Disagree", de: "Stimme nicht zu" },
  pass: { en: "Pass", de: "Enthaltung" },

  bwsQuestion: {
    en: "Which of these is the best, and which the worst?",
    de: "Was davon ist am besten, was am schlechtesten?",
  },
  bwsHelp: {
    en: "Pick one row as “{best}” and another as “{worst}”.",
    de: "Wählen Sie eine Zeile als „{best}“ und eine andere als „{worst}“.",
  },
  bwsVotes: {
    en: "Say for each row whether you agree.",
    de: "Geben Sie für jede Zeile an, ob Sie zustimmen.",
  },
  keyRow: { en: "Move between rows", de: "Zwischen den Zeilen wechseln" },
  best: { en: "Best", de: "Am besten" },
  worst: { en: "Worst", de: "Am schlechtesten" },

  spansHelp: {
    en: "Select words that take a stance, then choose their target and their stance. Mark as many passages as you find, and then give the stance of the whole text. Choose a marked passage in the list to change or remove it.",
    de: "Markieren Sie Wörter, die eine Haltung ausdrücken, und wählen Sie dann Ziel und Haltung. Markieren Sie alle Stellen, die Sie finden, und geben Sie danach die Haltung des ganzen Textes an. Wählen Sie eine Stelle in der Liste, um sie zu ändern oder zu entfernen.",
  },
  selectByMouse: {
    en: "Select words with the mouse, or with {arrows} and {shift}.",
    de: "Markieren Sie Wörter mit der Maus oder mit {arrows} und {shift}.",
  },
  selectByTouch: {
    en: "To mark a passage, tap its first and its last word.",
    de: "Tippen Sie auf das erste und das letzte Wort einer Stelle.",
  },
  targets: { en: "Targets", de: "Ziele" },
  chooseTarget: { en: "What is this passage about?", de: "Worum geht es in dieser Stelle?" },
  chooseStance: { en: "And which stance does it take?", de: "Und welche Haltung zeigt sie?" },
  marked: { en: "Marked passages", de: "Markierte Stellen" },
  remove: { en: "Remove", de: "Entfernen" },
  removeSpan: { en: "Remove “{quote}”", de: "„{quote}“ entfernen" },
  overall: { en: "Stance of the whole text", de: "Haltung des ganzen Textes" },
  flags: { en: "Flags", de: "Hinweise" },
  finishSpan: { en: "Finish or cancel the selection.", de: "Beenden Sie erst die Markierung." },
  overallMissing: { en: "Choose the stance of the whole text.", de: "Wählen Sie die Haltung des ganzen Textes." },
  keyWord: { en: "Select the previous or next word", de: "Das vorige oder nächste Wort markieren" },
  keyExtend: { en: "Extend the selection", de: "Die Markierung erweitern" },
  keySpan: { en: "Choose a marked passage", de: "Eine markierte Stelle wählen" },
  keyRemove: { en: "Remove the chosen passage", de: "Die gewählte Stelle entfernen" },
};

/**
 * Makes a look-up that follows the page's language. A kind from another package can make one for its own phrases.
 * @template {string} Name
 * @param {Record<Name, Phrase>} catalogue
 * @returns {(name: Name, values?: Record<string, string | number>) => string}
 */
export function translator(catalogue) {
  return (name, values = {}) => {
    const phrase = catalogue[name][document.documentElement.lang === "de" ? "de" : "en"];
    return phrase.replace(/\{(\w+)\}/g, (slot, key) => String(values[key] ?? slot));
  };
}

export const t = translator(CATALOGUE);

/** @param {{key: string, name: string}} option Its name, translated if it is a stock one that nobody has reworded. */
export function optionName({ key, name }) {
  const stock = /** @type {keyof typeof CATALOGUE} */ (`option.${key}`);
  return CATALOGUE[stock]?.en === name ? t(stock) : name;
}

/**
 * Puts elements into a phrase's `{slots}`.
 * @param {string} phrase
 * @param {Record<string, () => Node>} slots
 */
export function weave(phrase, slots) {
  return phrase.split(/\{(\w+)\}/).map((part, index) => {
    if (index % 2 === 0) return part;
    return Object.hasOwn(slots, part) ? slots[part]() : `{${part}}`;
  });
}
