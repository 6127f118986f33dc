// The A5 book. Everything that a player wrote arrives as JSON strings, which Typst never reads as markup.
#let book = json("book.json")
#let words = book.words
#let (ink, faint, red) = (rgb("221d1a"), rgb("665d54"), rgb("9e1b1b"))
#let hairline = 0.4pt + rgb("a89d8c")

#set document(title: book.name)
#set text(font: book.fonts, size: 10.5pt, fill: ink, hyphenate: false)
#set par(leading: 0.62em, spacing: 1.05em)
#set page(paper: "a5", margin: (inside: 20mm, outside: 16mm, top: 20mm, bottom: 20mm))
#show heading: set text(weight: "regular")
#show heading: set block(above: 0pt, below: 0pt)
#show heading.where(level: 1): set text(size: 22pt)
#show heading.where(level: 2): set text(size: 19pt)
#show heading.where(level: 3): set text(size: 13.5pt)

// Large type fills a line with fewer letters than the story's does.
#let breaking(title) = title.replace(regex("\\w{16,}"), word => word.text.clusters().chunks(6).map(array.join).join("\u{200b}"))
#let caps(body, fill: faint) = text(size: 7pt, tracking: 0.9pt, fill: fill, upper(body))
#let aside = text.with(style: "italic", fill: faint)
#let small = text.with(size: 8pt, fill: faint)
#let dot = text(fill: faint)[#h(3pt) · #h(3pt)]
#let margined = block.with(width: 100%, inset: (left: 11pt, y: 3pt), stroke: (left: 0.6pt + red))

// `tail` is one more line of the last paragraph, so that it is never alone at the top of a page.
#let prose(paragraphs, tail: none) = for (place, (body, backwards)) in paragraphs.enumerate() {
  set text(dir: if backwards { rtl } else { ltr })
  par(if tail != none and place == paragraphs.len() - 1 [#body \ #box(width: 100%, text(dir: ltr, tail))] else { body })
}

// What the running head says: the chapter, and the entry if the page opens in the middle of one.
#let chapter-now = state("chapter", "")
#let entry-now = state("entry", none)
#let running-head = context {
  let entry = entry-now.get()
  if entry != none { grid(columns: (1fr, auto), caps[#entry, #words.continued], caps(chapter-now.get())) }
}
#let folio = context align(center, text(size: 8.5pt, fill: faint, str(here().page())))

#let marked(word, mark) = box(context {
  let width = measure(word).width
  let stroke(from, to, paint, thickness) = place(top + left, line(
    start: (-1.5pt, from), end: (width + 1.5pt, to), stroke: (paint: paint, thickness: thickness, cap: "round"),
  ))
  if mark == "highlight" {
    place(polygon(
      fill: rgb("fbe668"), (-2pt, -0.15em), (width + 4pt, -0.25em), (width + 2pt, 0.85em), (-4pt, 0.92em),
    ))
  }
  word
  if mark == "pen" {
    stroke(0.5em, 0.3em, rgb("1d2f6f"), 0.1em)
    stroke(0.36em, 0.5em, rgb("1d2f6f"), 0.07em)
  } else if mark == "pencil" {
    stroke(0.56em, 0.26em, rgb("85817b"), 0.055em)
  }
})

#let figures(pairs) = small(pairs.map(((name, number)) => box[#name #text(fill: ink, number)]).join(dot))
#let facts(pairs) = for (name, fact) in pairs { block(spacing: 8pt, text(size: 9.5pt)[#aside(name) #h(3pt) #fact]) }

#let chapter-head(title, dates) = block(width: 100%, above: 34pt, below: 18pt, sticky: true, breakable: false, {
  set align(center)
  chapter-now.update(title)
  polygon(fill: red, (0pt, 3pt), (2.4pt, 0pt), (4.8pt, 3pt), (2.4pt, 6pt))
  v(9pt, weak: true)
  heading(level: 2, title)
  if dates != "" { block(above: 8pt, aside(dates)) }
})

#let questions(asked) = if asked != () {
  block(below: 10pt, sticky: true, par(leading: 0.5em, aside(size: 9.5pt, asked.join(h(5pt) + " "))))
}

#let top-edge(leaf) = block(above: 20pt, below: 9pt, sticky: true, breakable: false, {
  entry-now.update(leaf.heading)
  block(inset: (bottom: 4pt), stroke: (bottom: hairline), grid(
    columns: (auto, 1fr) + (9.5mm,) * leaf.cards.len(), align: bottom,
    pad(right: 7pt, heading(level: 3, leaf.heading)),
    [#aside(size: 9.5pt, leaf.date)#if leaf.mood != "" [#h(6pt) #caps(leaf.mood, fill: red)]],
    ..leaf.cards.map(((file, name, part)) => align(right, block(width: 8mm, align(center, stack(
      spacing: 2.5pt, image(file, width: 7mm, alt: name), box(height: 4.5pt, aside(size: 6.5pt, part)),
    ))))),
  ))
})

#let bottom-edge(leaf) = {
  set par(leading: 0.4em, spacing: 0.5em)
  if leaf.dice != () {
    par(leading: 0.6em, for (name, dice) in leaf.dice {
      box(small(name) + h(2pt) + dice.map(((file, face)) => box(baseline: 22%, image(file, width: 3.2mm, alt: face))).join(h(1pt)))
      [#h(5pt) ]
    })
  }
  if leaf.changes != () { par(small(leaf.changes.join(" "))) }
  if leaf.scores != () { align(right, par(figures(leaf.scores))) }
  entry-now.update(none)
}

#let photos(photos) = {
  let (columns, width, height) = if photos.len() == 1 { (1, 100mm, 58mm) } else { (2, 54mm, 48mm) }
  let rows = photos.chunks(columns)
  for (place, row) in rows.enumerate() {
    block(width: 100%, spacing: 10pt, breakable: false, sticky: place == rows.len() - 1, align(center, stack(
      dir: ltr, spacing: 4mm,
      ..row.map(((file, name, shape)) => {
        let across = calc.min(width, height * shape)
        image(file, width: across, height: across / shape, fit: "stretch", alt: name)
      }),
    )))
  }
}

#let entry(leaf, then: none) = {
  top-edge(leaf)
  let edge = bottom-edge(leaf) + then
  // A night at a table can hold more rolls than a page does.
  let is-short = leaf.changes.len() + leaf.dice.len() <= 24
  let ends-in-story = leaf.story != () and leaf.photos == () and leaf.scenes == () and is-short
  if leaf.story != () { questions(leaf.questions) }
  prose(leaf.story, tail: if ends-in-story { pad(top: 3pt, edge) })
  photos(leaf.photos)
  for (place, scene) in leaf.scenes.enumerate() {
    margined(spacing: 9pt, sticky: place == leaf.scenes.len() - 1, text(size: 10pt, style: "italic", prose(scene)))
  }
  if not ends-in-story { block(width: 100%, above: 8pt, breakable: not is-short, edge) }
}

#let closing(part, headed: true) = {
  if headed { chapter-head(part.closing, "") } else { v(14pt) }
  for (place, (name, about, fate, said)) in part.fates.enumerate() {
    block(width: 100%, spacing: 13pt, breakable: false, sticky: place == part.fates.len() - 1, {
      par[#text(size: 12pt, name)#if about != "" [#aside[, #about]] \ #fate]
      if said != "" { margined(above: 7pt, text(size: 10pt, style: "italic", said)) }
    })
  }
  block(width: 100%, above: 16pt, inset: (top: 8pt), stroke: (top: hairline), breakable: false, {
    align(center, par(figures(part.sheet)))
    if part.score_key != "" { align(center, par(text(size: 8pt, aside(part.score_key)))) }
    if part.marks != () {
      set text(size: 8pt)
      pad(x: 8mm, grid(
        columns: (1fr,) * 5, row-gutter: 6pt,
        ..part.marks.map(((suit, rules)) => (aside(suit), rules.map(rule => marked(..rule)))).flatten(),
      ))
      align(center, words.legend.map(((name, mark, meaning)) => [#marked(name, mark) #h(3pt) #aside(meaning)]).join(h(12pt)))
    }
  })
}

#let part-head(title, fresh: true, ..lines) = {
  if fresh { pagebreak(weak: true) }
  block(width: 100%, inset: (top: 12mm), below: 18pt, sticky: true, align(center, {
    heading(breaking(title))
    for line in lines.pos().filter(line => line not in ("", none)) { block(above: 10pt, line) }
  }))
}

#let is-alone = book.parts.len() == 1

#page(margin: 16mm, align(center, {
  v(2fr)
  rotate(-6deg, image("card-JK.svg", width: 20mm, alt: words.joker))
  v(10mm)
  par(leading: 0.45em, text(size: 26pt, breaking(book.title)))
  if is-alone and book.parts.first().byline != "" { par(text(size: 13pt, breaking(book.parts.first().byline))) }
  aside(book.dates)
  v(1.5fr)
  if is-alone { facts(book.parts.first().facts) }
  v(1.5fr)
  if book.note != "" { par(text(size: 8.5pt, book.note)) }
  caps(words.imprint)
}))

#set page(header: running-head, footer: folio)

#if book.has_contents {
  show outline.entry.where(level: 1): set block(above: 16pt)
  show outline.entry: it => block(link(it.element.location(), it.indented(none, {
    show text: set text(size: if it.level == 1 { 13pt } else { 10.5pt })
    [#it.element.body #h(1fr) #it.page()]
  })))
  align(center, block(inset: (y: 10mm), text(size: 19pt, words.contents)))
  pad(x: 18mm, outline(title: none, depth: 2, indent: if is-alone { 0pt } else { 1em }))
  pagebreak()
}

#for (place, part) in book.parts.enumerate() {
  if "keepers" in part {
    part-head(part.title)
    margined(for (name, dates, note) in part.keepers {
      block(spacing: 20pt, breakable: false)[#text(size: 14pt, breaking(name)) \ #aside(dates) #if note != "" [\ #note]]
    })
    continue
  }
  let fresh = place == 0 or "keepers" not in book.parts.at(place - 1)
  if not is-alone { part-head(part.title, fresh: fresh, part.byline, aside(part.dates), facts(part.facts)) }
  // With no cast the closing is only a ledger, so it stays with the last words.
  let is-bare = part.fates.len() == 1 and part.chapters != ()
  for (week, chapter) in part.chapters.enumerate(start: 1) {
    chapter-head(chapter.title, chapter.dates)
    for (question, answer) in chapter.reflections {
      pad(x: 8mm, bottom: 4pt, {
        questions((question,))
        prose(answer)
      })
    }
    for (day, leaf) in chapter.leaves.enumerate(start: 1) {
      entry(leaf, then: if is-bare and week == part.chapters.len() and day == chapter.leaves.len() { closing(part, headed: false) })
    }
  }
  if part.fates != () and not is-bare { closing(part) }
}

#if book.unfiled != () {
  part-head(words.unfiled)
  for (day, message) in book.unfiled {
    block(above: 18pt, sticky: true, entry-now.update(day) + chapter-now.update("") + aside(day))
    prose(message)
  }
}
