// The A5 book. Everything that a player wrote arrives as JSON strings, which Typst never reads as markup.
#let book = json(bytes(sys.inputs.book))
#let words = book.words
#let (ink, faint, red) = (rgb("221d1a"), rgb("665d54"), rgb("9e1b1b"))
#let hairline = 0.4pt + rgb("a89d8c")

#set document(title: book.name)
#set text(font: book.fonts, size: 11pt, fill: ink, hyphenate: false)
#set par(leading: 0.62em, spacing: 1.3em)
#set page(paper: "a5", margin: (inside: 20mm, outside: 16mm, top: 16mm, bottom: 20mm))
#show heading: set text(size: 22pt, weight: "regular")
#show heading: set block(above: 0pt, below: 9pt)

// Large type fills a line with fewer letters than the story's does.
#let breaking(title) = title.replace(regex("\\w{16,}"), word => word.text.clusters().chunks(6).map(array.join).join("\u{200b}"))
#let caps(body, fill: faint) = text(size: 7.5pt, tracking: 0.9pt, fill: fill, upper(body))
#let aside = text.with(style: "italic", fill: faint)
#let section(title) = block(
  width: 100%, above: 20pt, below: 9pt, inset: (bottom: 4pt), stroke: (bottom: hairline), sticky: true, caps(title),
)
#let margined = block.with(width: 100%, inset: (left: 11pt, y: 3pt), stroke: (left: 0.6pt + red))
#let prose(paragraphs) = for (body, backwards) in paragraphs {
  set text(dir: if backwards { rtl } else { ltr })
  par(body)
}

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

#let character(chapter) = {
  section(words.character)
  grid(
    columns: (27mm, 1fr), column-gutter: 2mm, row-gutter: 7pt,
    ..chapter.facts.map(((name, fact)) => (aside(name), fact)).flatten(),
  )
  if chapter.marks.len() > 0 {
    section(words.marks)
    grid(
      columns: (29mm, 15mm, 1fr, 1fr, auto), row-gutter: 9pt,
      ..chapter.marks.map(((suit, rules)) => (aside(suit), rules.map(rule => marked(..rule)))).flatten(),
    )
    text(size: 8.5pt, words.legend.map(((name, mark, meaning)) => [#marked(name, mark) #h(3pt) #aside(meaning)]).join(h(1fr)))
  }
  if chapter.cast.len() > 0 { section(words.cast) }
  for (name, kind, about, lost) in chapter.cast {
    block(spacing: 8pt, par(hanging-indent: 1em)[
      #strong(if lost { strike(stroke: 0.6pt + faint, name) } else { name }) #h(2pt) #aside(kind) #h(2pt) #about
    ])
  }
}

#let opening(chapter) = {
  pagebreak(weak: true)
  heading(breaking(chapter.title))
  if "keepers" in chapter {
    v(8mm)
    margined(for (name, dates, note) in chapter.keepers {
      block(spacing: 20pt, breakable: false)[#text(size: 14pt, breaking(name)) \ #aside(dates) #if note != "" [\ #note]]
    })
  } else {
    aside(chapter.dates)
    if "facts" in chapter { character(chapter) } else { par(words.sealed) }
  }
}

#let top-edge(leaf) = block(below: 16pt, inset: (bottom: 7pt), stroke: (bottom: hairline), grid(
  columns: (1fr,) + (17mm,) * leaf.cards.len(),
  {
    heading(level: 2, leaf.heading)
    aside(leaf.date)
    if leaf.mood != "" { block(above: 10pt, caps(leaf.mood, fill: red)) }
  },
  ..leaf.cards.map(((file, name, part)) => align(right, block(width: 15mm, align(center, stack(
    spacing: 4pt, image(file, width: 15mm, alt: name), aside(size: 8.5pt, part),
  ))))),
))

#let bottom-edge(leaf) = block(width: 100%, breakable: leaf.changes.len() > 12, {
  set text(size: 9pt)
  if leaf.dice.len() > 0 {
    par(for (name, dice) in leaf.dice {
      let faces = dice.map(((file, face)) => image(file, width: 5mm, alt: face))
      box(stack(spacing: 3pt, stack(dir: ltr, spacing: 0.8mm, ..faces), aside(name)))
      [#h(4mm) ]
    })
  }
  par(leaf.changes.join("\n"))
  let count = leaf.scores.len()
  if count > 0 {
    block(above: 8pt, inset: (top: 7pt), stroke: (top: hairline), grid(
      columns: (1fr,) * calc.ceil(count / calc.ceil(count / 5)), align: center, row-gutter: 8pt,
      ..leaf.scores.map(((name, score)) => [#caps(name) \ #text(size: 12pt, score)]),
    ))
  }
})

#let photos(photos) = {
  let (columns, width, height) = if photos.len() == 1 { (1, 112mm, 72mm) } else { (2, 54mm, 54mm) }
  grid(
    columns: (1fr,) * columns, gutter: 4mm, align: center + horizon,
    ..photos.map(((file, name, shape)) => grid.cell(
      breakable: false, image(file, width: calc.min(width, height * shape), alt: name),
    )),
  )
}

#page(margin: 16mm, align(center, {
  v(2fr)
  rotate(-6deg, image("card-JK.svg", width: 20mm, alt: words.joker))
  v(10mm)
  par(leading: 0.45em, text(size: 26pt, breaking(book.title)))
  aside(book.dates)
  v(3fr)
  if book.note != "" { par(text(size: 8.5pt, book.note)) }
  caps(words.imprint)
}))

#set page(footer: context align(center, text(size: 8.5pt, fill: faint, str(here().page()))))

#if book.chapters.len() > 1 {
  show outline.entry: set block(above: 14pt)
  set outline.entry(fill: none)
  outline(title: words.contents, depth: 1)
}

#for chapter in book.chapters {
  opening(chapter)
  for leaf in chapter.leaves {
    pagebreak()
    top-edge(leaf)
    if leaf.story == () and leaf.photos == () and leaf.scenes == () { aside(words.unwritten) }
    prose(leaf.story)
    if leaf.photos != () { photos(leaf.photos) }
    for scene in leaf.scenes { margined(text(style: "italic", prose(scene))) }
    v(6pt)
    v(1fr)
    bottom-edge(leaf)
  }
}
