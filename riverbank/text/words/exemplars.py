"""Example names for broad entity types. A name's distance from each type's mean embedding suggests its type."""

KINDS = {
    "person": "person; John Smith; Maria Garcia; Wei Zhang; Ahmed Hassan; Olga Petrova; Pierre Dubois; Priya Sharma",
    "town": "city; Hamburg; Osaka; Porto; Nairobi; Springfield; Leeds; Valparaíso; Tampere; Ashford",
    "country": "country; Norway; Kenya; Japan; Peru; Poland; Australia; Egypt; Vietnam",
    "region": "region; Bavaria; Ontario; Oregon; Tuscany; Queensland; Kent County; Sichuan Province",
    "organisation": "organisation; company; Siemens; Northwind Ltd; Red Cross; Ministry of Health; Contoso Group",
    "school": "university; Imperial College; University of Oslo; Lincoln High School; Institute of Technology",
    "group": "team; club; band; Leeds United; Chicago Bulls; The Beatles; platform team",
    "building": "building; Wembley Stadium; Grand Central Station; Louvre Museum; Tower Bridge",
    "work": "title; novel; film; Pride and Prejudice; Casablanca; The Magic Flute; Star Wars",
    "product": "product; machine; software; iPhone; Boeing 747; Toyota Corolla; PostgreSQL",
    "people": "language; nationality; Swedish; Portuguese; Korean; Australians",
    "role": "occupation; engineer; president; teacher; chief executive; singer",
    "stuff": "material; steel; wheat; water; cotton; butter",
    "field": "category; biology; jazz; insurance; baroque; logistics",
    "act": "made; said; located; known; includes; began; using",
}
