// The layout of a document in the form that frozen.py describes.
#let doc = json(bytes(sys.inputs.document))
#let muted = rgb("#4d5761")
#let rule = 0.4pt + rgb("#b9c0c7")
#let gutter = 11mm

#set document(title: doc.title + ", " + doc.reference, author: doc.author)
#set text(font: ("Libertinus Serif", "DejaVu Serif", "DejaVu Sans"), size: 11pt, lang: "en", region: "gb")
#set par(leading: 0.62em, spacing: 0.95em)
#set list(indent: gutter, spacing: 0.8em)
#set page(
  paper: "a4",
  margin: (x: 24mm, top: 27mm, bottom: 25mm),
  header: align(center, text(size: 9.5pt, weight: "bold", fill: rgb("#8f1d1d"), doc.banners.join(linebreak()))),
  footer: context {
    set text(size: 9pt, fill: muted)
    line(length: 100%, stroke: rule)
    v(-0.4em)
    grid(columns: (1fr, auto), column-gutter: 1em, doc.footer, counter(page).display((n, last) => [Page #n of #last], both: true))
  },
)
#show heading.where(level: 1): set text(size: 13.5pt)
#show heading.where(level: 1): set block(above: 1.7em, below: 0.9em)
#show heading.where(level: 2): set text(size: 11pt)
#show heading.where(level: 2): it => block(above: 1.4em, below: 0.8em, sticky: true, pad(left: gutter, it.body))

// A short transcription, such as /l/, stays on one line.
#show regex("\\B/[^/\\s]{1,8}/\\B"): box
// A long file name has no space at which to wrap.
#let wrapping(words) = words.replace(regex("[!-~]{24,}"), run => run.text.clusters().chunks(12).map(array.join).join("\u{1}")).split("\u{1}").map(text).join(box())
#let cite(record, body) = link(label(record.number), body)
#let spans(pieces) = for span in pieces {
  let body = if span.style == "code" { text(font: "DejaVu Sans Mono", size: 0.76em, span.text) } else { wrapping(span.text) }
  if span.style == "strong" { body = strong(body) }
  // On the line, since a raised mark after a number would read as a power.
  let mark(record) = if record.marked { text(size: 0.8em, weight: "regular", fill: muted)[~\[#record.number\]] }
  if span.record == none { body } else { cite(span.record, body + mark(span.record)) }
}
#let source(record) = if record != none {
  text(fill: muted, cite(record, [ Source: #wrapping(record.label) \[#record.number\].]))
}
#let caption(part) = text(size: 9.5pt)[*#part.number.* #spans(part.caption)#source(part.record)]
#let facts(rows, width: 36mm) = grid(
  columns: (width, 1fr), column-gutter: 3mm, row-gutter: 0.72em,
  ..rows.map(((name, value)) => (text(fill: muted, name), value)).flatten(),
)

#let size(part) = part.rows.flatten().map(span => span.text.len() + 60 * span.text.matches("\n").len()).sum(default: 0)

// Short columns keep their width; those with sentences share the rest by their length.
#let widths(part) = {
  let length(pieces) = pieces.map(span => span.text.clusters().len()).sum(default: 0)
  let longest = range(part.columns.len()).map(x => calc.max(0, ..part.rows.map(row => length(row.at(x)))))
  let heads = part.columns.map(length)
  if calc.max(..longest) > 22 and longest.zip(heads).all(((n, head)) => n > 22 or head <= 14) {
    longest.map(n => if n > 22 { calc.pow(calc.min(n, 120), 0.75) * 1fr } else { auto })
  } else {
    longest.zip(heads).map(((n, head)) => calc.sqrt(calc.max(n, calc.min(head, 14), 5)) * 1fr)
  }
}

#let tabulate(part, anchored) = block(above: 1.3em, below: 1.4em, breakable: part.rows.len() > 13 or size(part) > 1400, {
  block(sticky: true, below: 0.6em, caption(part))
  set text(size: 9.5pt, number-width: "tabular", hyphenate: false)
  table(
    columns: widths(part),
    inset: (x: 5pt, y: 4.5pt),
    align: (x, y) => if x in part.numeric { right } else { left },
    stroke: (x, y) => (top: if y <= 1 { 0.7pt } else { rule }, bottom: rule),
    fill: (x, y) => if y - 1 in part.marked { rgb("#e8edf0") },
    table.header(..part.columns.map(name => strong(spans(name)))),
    ..part.rows.enumerate().map(((y, row)) => row.enumerate().map(((x, cell)) => table.cell(breakable: size((rows: row)) > 1400, {
      if y in part.marked { strong(spans(cell)) } else { spans(cell) }
      if anchored and x == 0 [#metadata(none)#label(cell.first().text)]
    }))).flatten(),
  )
})

#let paragraph(part, leads) = {
  let body = spans(part.text)
  if part.style == "" {
    block(sticky: leads, par(hanging-indent: gutter, box(width: gutter, text(size: 9.5pt, fill: muted, part.number)) + body))
  } else {
    pad(left: gutter, if part.style == "conclusion" {
      block(width: 100%, inset: 9pt, fill: rgb("#eef2f4"), stroke: (left: 2pt), breakable: false, strong(body))
    } else if part.style == "caution" {
      block(width: 100%, inset: (left: 9pt, y: 3pt), stroke: (left: 2pt + rgb("#9a7411")), body)
    } else {
      text(size: 9.5pt, fill: muted, body)
    })
  }
}

#let draw(part, section) = if part.kind == "heading" {
  heading(level: 2, spans(part.text))
} else if part.kind == "paragraph" {
  paragraph(part, part.text.len() > 0 and part.text.last().text.ends-with(":"))
} else if part.kind == "bullets" {
  list(..part.entries.map(spans))
} else if part.kind == "facts" {
  block(breakable: size(part) > 900, pad(left: gutter, {
    set text(size: 10pt)
    facts(part.rows.map(row => row.map(spans)), width: if part.rows.any(row => size((rows: row.first())) > 19) { 48mm } else { 30mm })
    if part.record != none { block(above: 0.8em, text(size: 9.5pt, source(part.record))) }
  }))
} else if part.kind == "table" {
  tabulate(part, section.key == "records")
} else if part.kind == "figure" {
  block(breakable: false, above: 1.3em, below: 1.4em, width: 100%, {
    align(center, image(part.image + ".png", width: 86%, alt: part.caption.map(span => span.text).join()))
    caption(part)
  })
}

#if doc.lab + doc.address + doc.logo != "" {
  grid(
    columns: (1fr, auto), column-gutter: 8mm, align: horizon,
    { text(size: 14pt, weight: "bold", doc.lab); linebreak(); text(size: 9.5pt, fill: muted, doc.address) },
    if doc.logo != "" { 
      let logo = image.with(doc.logo + ".png", alt: "The laboratory's logo")
      context if measure(logo(height: 20mm)).width > 55mm { logo(width: 55mm) } else { logo(height: 20mm) }
    },
  )
  line(length: 100%, stroke: 0.7pt)
}
#block(above: 2em, below: 1.4em, text(size: 22pt, weight: "bold", doc.title))
#facts(doc.status.map(row => row.map(spans)))

#let title-of(section) = if section.appendix [Appendix #section.number. #section.title] else [#box(width: gutter, section.number)#section.title]
#if doc.sections.len() > 10 {
  block(above: 2.4em, below: 1em, text(size: 13.5pt, weight: "bold")[Contents])
  outline(title: none, depth: 1)
  pagebreak()
}
#for section in doc.sections {
  heading(level: 1, title-of(section))
  for part in section.blocks { draw(part, section) }
}
