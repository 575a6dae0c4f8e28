name: general
description: Organisations, people, places, works, products and systems.
prefixes:
  gen: "urn:riverbank:general:"

# A domain or a range gives its class to every subject or value, so one is set only where it always holds:
# a town is founded as well as a company, and a company can be a founder as well as a person.
predicates:
  - iri: gen:description
    label: description
    range: xsd:string
    common_nouns: false
    role: description
  - iri: gen:alsoKnownAs
    label: other name
    range: xsd:string
    common_nouns: false
    phrases: [is known as, is referred to as, also known as]
  - iri: gen:nationality
    label: nationality
    range: xsd:string
    common_nouns: false
    role: description_adjective
    values: [
      Afghan, Albanian, Algerian, American, Argentine, Argentinian, Armenian, Australian, Austrian, Bangladeshi,
      Belarusian, Belgian, Bolivian, Bosnian, Brazilian, British, Bulgarian, Canadian, Chilean, Chinese,
      Colombian, Croatian, Cuban, Czech, Danish, Dutch, Egyptian, English, Estonian, Ethiopian, Filipino,
      Finnish, French, Georgian, German, Ghanaian, Greek, Hungarian, Icelandic, Indian, Indonesian, Iranian,
      Iraqi, Irish, Israeli, Italian, Jamaican, Japanese, Kenyan, Korean, Latvian, Lebanese, Lithuanian,
      Malaysian, Mexican, Moroccan, Nepalese, Nigerian, Norwegian, Ottoman, Pakistani, Peruvian, Polish,
      Portuguese, Romanian, Russian, Scottish, Serbian, Singaporean, Slovak, Slovenian, Soviet, Spanish,
      Swedish, Swiss, Syrian, Taiwanese, Thai, Tunisian, Turkish, Ukrainian, Uruguayan, Venezuelan, Vietnamese,
      Welsh, Yugoslav, South Korean, South African, Sri Lankan]
  - iri: gen:website
    label: website
    range: xsd:anyURI
    phrases: [homepage, web site]

  # Organisations
  - iri: gen:founded
    label: founding date
    range: xsd:date
    functional: true
    common_nouns: false
    phrases: [founded in, co-founded in, established in, set up in, year founded, founding year]
  - iri: gen:foundingPlace
    label: founding place
    range: gen:Place
    common_nouns: false
    phrases: [founded in, established in]
  - iri: gen:founder
    label: founder
    range: owl:Thing
    common_nouns: false
    phrases: [founded by, co-founded by, established by, co-founder]
  - iri: gen:dissolved
    label: dissolution date
    range: xsd:date
    functional: true
    common_nouns: false
    phrases: [dissolved in, disbanded in, wound up in, liquidated in]
  - iri: gen:headquarters
    label: headquarters
    range: gen:Place
    functional: true
    common_nouns: false
    phrases: [is headquartered in, is based in, head office, registered office, HQ]
  - iri: gen:office
    label: office
    domain: gen:Organisation
    range: gen:Place
    common_nouns: false
    phrases: [has offices in]
  - iri: gen:ceo
    label: CEO
    domain: gen:Organisation
    range: gen:Person
    functional: true
    common_nouns: false
    phrases: [chief executive, chief executive officer]
  - iri: gen:cto
    label: CTO
    domain: gen:Organisation
    range: gen:Person
    functional: true
    common_nouns: false
    phrases: [chief technology officer]
  - iri: gen:cfo
    label: CFO
    domain: gen:Organisation
    range: gen:Person
    functional: true
    common_nouns: false
    phrases: [chief financial officer]
  - iri: gen:chair
    label: chair
    range: gen:Person
    common_nouns: false
    phrases: [chaired by, chairman, chairwoman, chairperson]
  - iri: gen:leader
    label: leader
    range: owl:Thing
    common_nouns: false
    phrases: [led by, headed by]
  - iri: gen:employees
    label: number of employees
    range: xsd:integer
    functional: true
    common_nouns: false
    phrases: [employs, employees, staff, headcount, workforce]
  - iri: gen:revenue
    label: revenue
    domain: gen:Organisation
    range: pgc:money
    common_nouns: false
    phrases: [turnover]
  - iri: gen:industry
    label: industry
    range: xsd:string
    common_nouns: false
    role: field
    phrases: [sector]
  - iri: gen:parentOrganisation
    label: parent company
    domain: gen:Organisation
    range: gen:Organisation
    common_nouns: false
    phrases: [subsidiary of, division of, parent organisation, parent organization]
  - iri: gen:acquiredBy
    label: acquirer
    range: owl:Thing
    common_nouns: false
    phrases: [acquired by, bought by, purchased by, taken over by]
  - iri: gen:acquisitionDate
    label: acquisition date
    range: xsd:date
    common_nouns: false
    phrases: [acquired in]
  - iri: gen:owner
    label: owner
    range: owl:Thing
    phrases: [owned by]
  - iri: gen:auditor
    label: auditor
    range: gen:Organisation
    common_nouns: false
    phrases: [audited by]
  - iri: gen:supplier
    label: supplier
    range: owl:Thing
    common_nouns: false
    phrases: [supplied by]

  # People
  - iri: gen:birthDate
    label: date of birth
    domain: gen:Person
    range: xsd:date
    functional: true
    common_nouns: false
    role: life_start
    phrases: [born on, birth date]
  - iri: gen:birthPlace
    label: place of birth
    domain: gen:Person
    range: gen:Place
    common_nouns: false
    phrases: [born in, birthplace]
  - iri: gen:deathDate
    label: date of death
    domain: gen:Person
    range: xsd:date
    functional: true
    common_nouns: false
    role: life_end
    phrases: [died on]
  - iri: gen:deathPlace
    label: place of death
    domain: gen:Person
    range: gen:Place
    common_nouns: false
    phrases: [died in]
  - iri: gen:burialPlace
    label: place of burial
    domain: gen:Person
    range: gen:Place
    common_nouns: false
    phrases: [is buried in, is interred in]
  - iri: gen:residence
    label: residence
    domain: gen:Person
    range: gen:Place
    common_nouns: false
    phrases: [lives in, resides in]
  - iri: gen:occupation
    label: occupation
    domain: gen:Person
    range: xsd:string
    common_nouns: false
    role: description_noun
    phrases: [profession]
    values: [
      academic, accountant, activist, actor, actress, admiral, analyst, animator, anthropologist, archaeologist,
      archbishop, architect, aristocrat, artist, astronaut, astronomer, athlete, attorney, author, banker,
      barrister, biologist, bishop, botanist, boxer, broadcaster, businessman, businesswoman, cartoonist, chef,
      chemist, choreographer, cinematographer, cleric, comedian, composer, cricketer, critic, cyclist, dancer,
      diplomat, doctor, dramatist, drummer, economist, educator, engineer, entrepreneur, essayist, explorer,
      farmer, filmmaker, footballer, geologist, golfer, guitarist, historian, illustrator, industrialist,
      inventor, journalist, judge, jurist, lawyer, librarian, linguist, lyricist, mathematician, merchant,
      missionary, monk, musician, nobleman, noblewoman, novelist, nurse, painter, philanthropist, philosopher,
      photographer, physician, physicist, pianist, playwright, poet, politician, presenter, priest, professor,
      programmer, psychologist, rapper, researcher, sailor, scholar, scientist, screenwriter, sculptor, singer,
      singer-songwriter, sociologist, soldier, songwriter, statesman, surgeon, swimmer, teacher, theologian,
      translator, violinist, wrestler, writer, film director, television director, theatre director,
      film producer, television producer, record producer, film editor, football player, football manager,
      basketball player, baseball player, tennis player, ice hockey player, army officer, naval officer,
      fashion designer, software engineer]
  - iri: gen:employer
    label: employer
    domain: gen:Person
    range: owl:Thing
    common_nouns: false
    phrases: [works for, works at, is employed by]
  - iri: gen:educatedAt
    label: alma mater
    domain: gen:Person
    range: gen:Organisation
    common_nouns: false
    phrases: [is educated at, studied at, graduated from]
  - iri: gen:spouse
    label: spouse
    domain: gen:Person
    range: gen:Person
    common_nouns: false
    phrases: [married, married to, wife, husband]
  - iri: gen:parent
    label: parent
    domain: gen:Person
    range: gen:Person
    common_nouns: false
    phrases: [son of, daughter of, child of, born to, father, mother]
  - iri: gen:sibling
    label: sibling
    domain: gen:Person
    range: gen:Person
    common_nouns: false
    phrases: [brother, sister]
  - iri: gen:memberOf
    label: member of
    range: owl:Thing
    common_nouns: false
    phrases: [member of]
  - iri: gen:award
    label: award
    range: owl:Thing
    common_nouns: false
    phrases: [is awarded, recipient of]

  # Places
  - iri: gen:locatedIn
    label: location
    range: gen:Place
    common_nouns: false
    phrases: [
      is located in, is situated in, lies in, city in, town in, village in, municipality in, commune in,
      district in, island in, river in, airport in, school in, university in]
  - iri: gen:capital
    label: capital
    domain: gen:Place
    range: gen:Place
    functional: true
    common_nouns: false
    phrases: [capital city]
  - iri: gen:population
    label: population
    domain: gen:Place
    range: xsd:integer
    common_nouns: false
    phrases: [inhabitants, residents]

  # Works
  - iri: gen:director
    label: directed by
    domain: gen:Work
    range: gen:Person
    common_nouns: false
    phrases: [directed by, co-directed by, film by]
  - iri: gen:writer
    label: writer
    domain: gen:Work
    range: gen:Person
    common_nouns: false
    phrases: [written by, co-written by, authored by, author, novel by, book by]
  - iri: gen:castMember
    label: cast member
    domain: gen:Work
    range: gen:Person
    common_nouns: false
    phrases: [stars, cast]
    inverse_phrases: [stars in]
  - iri: gen:composer
    label: composer
    domain: gen:Work
    range: gen:Person
    common_nouns: false
    phrases: [composed by]
  - iri: gen:performer
    label: performed by
    domain: gen:Work
    range: owl:Thing
    common_nouns: false
    phrases: [sung by, recorded by, song by, album by, single by]
  - iri: gen:producer
    label: produced by
    range: owl:Thing
    common_nouns: false
    phrases: [produced by, co-produced by]
  - iri: gen:publisher
    label: publisher
    range: owl:Thing
    common_nouns: false
    phrases: [published by]
  - iri: gen:distributor
    label: distributed by
    range: owl:Thing
    common_nouns: false
    phrases: [distributed by]
  - iri: gen:releaseDate
    label: release date
    range: xsd:date
    common_nouns: false
    phrases: [released on, published on, launched on, premiered on]

  # Products and systems
  - iri: gen:creator
    label: creator
    range: owl:Thing
    common_nouns: false
    phrases: [created by, invented by, designed by]
  - iri: gen:developer
    label: developer
    range: owl:Thing
    common_nouns: false
    phrases: [developed by]
  - iri: gen:manufacturer
    label: manufacturer
    range: owl:Thing
    common_nouns: false
    phrases: [manufactured by]
  - iri: gen:maintainer
    label: maintainer
    range: owl:Thing
    phrases: [maintained by]
  - iri: gen:operator
    label: operator
    range: owl:Thing
    common_nouns: false
    phrases: [operated by]
  - iri: gen:dependsOn
    label: dependency
    range: owl:Thing
    phrases: [depends on, relies on]
  - iri: gen:runsOn
    label: runs on
    range: owl:Thing
    common_nouns: false
    phrases: [runs on, is hosted on, is deployed on]
  - iri: gen:partOf
    label: part of
    range: owl:Thing
    common_nouns: false
    phrases: [part of, component of]
  - iri: gen:programmingLanguage
    label: programming language
    range: xsd:string
    phrases: [is written in, is implemented in]
    values: [
      C, C++, C#, Clojure, Elixir, Erlang, Fortran, Go, Haskell, Java, JavaScript, Kotlin, Lua, OCaml, Perl,
      PHP, Python, R, Ruby, Rust, Scala, Swift, TypeScript, Zig]
  - iri: gen:licence
    label: licence
    range: xsd:string
    common_nouns: false
    phrases: [is licensed under, license]
  - iri: gen:port
    label: port
    range: xsd:integer
    phrases: [listens on port]
  - iri: gen:price
    label: price
    range: pgc:money
    common_nouns: false
    phrases: [costs, is priced at]

words:
  titles: [
    king, queen, prince, princess, duke, duchess, count, countess, earl, baron, baroness, lord, lady, emperor, empress,
    margrave, margravine, marquess, marquis, marchioness, viscount, viscountess, elector, electress, landgrave,
    landgravine, archduke, archduchess, grand, crown, hereditary, baronet, abbess, sultan, burgrave]
  rewordings:
    died: [pass away, passed on, perish, deceased]
    born: [come into the world, native, older, younger, oldest, youngest]
    date of birth: [birthday, birthdate, dob]
    place of birth: [hometown, home town, town of birth, city of birth, country of birth]
    founded: [start, form, create, establish, incorporate, set up, begin, launch, open]
    dissolved: [shut down, close, fold, cease, wind up, break up, defunct]
    released: [come out, debut, appear, issue, hit cinemas, hit theaters]
    based: [located, situated, headquartered]
    located: [find, sit, lie]
    lives: [based, home]
    studied: [attend, go to school, go to college, go to university, graduate, education, schooled, degree]
    occupation: [for a living, for work, job, career, trade, line of work, work as, professionally]
    nationality: [citizenship, citizen, country from, country of origin, come from, hail from]
    works: [employ]
    married: [wed]
    spouse: [partner, widow, widower, consort]
    father: [dad]
    mother: [mum, mom]
    buried: [grave, tomb, laid to rest, resting place]
    stars: [act, appear, feature, play, perform]
    cast: [actor, actress]
    directed: [helm, filmmaker]
    written: [pen, script]
    writer: [screenwriter, screenplay, script, scriptwriter, novelist]
    composed: [score]
    composer: [music, soundtrack]
    sung: [perform]
    performer: [singer, artist, band]
    manufactured: [make, build]
    developed: [make, build]
    created: [make, devise, come up with]
    maintained: [look after]
    owned: [responsible]
    led: [run, in charge]
    CEO: [boss]
    member of: [belong to, join]
    part of: [belong to]
    awarded: [win, receive]
    award: [prize, honour, honor]
    other name: [alias, nickname, aka, pseudonym, alternative title, alternate title, another name, other title]
    employees: [people, workers, people work, people employed]
    depends: [need, require, use]
