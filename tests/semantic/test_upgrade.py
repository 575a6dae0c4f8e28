"""A store whose vectors were saved before the models were pinned."""

from riverbank.compiler.judging.embeddings import COMPARABLE


def test_it_answers_by_meaning_before_and_after_the_compile_that_embeds_it_again(project, kb, sql):
    project.write("pets.md", "# Office life\n\nDogs are welcome in the office on Fridays.")
    project.write("pay.md", "# Payroll\n\nSalaries are transferred on the 25th of each month.")
    kb.compile("docs", semantic=True)
    # The keys in tests/fixtures/release_5.
    sql.execute("UPDATE embedding SET settings = '6d9a0f8b78d01777662d16ae324bf3db'")
    for table in ("neighbourhood", "judgement"):
        sql.execute(f"UPDATE {table} SET settings = '5ad4c85d1ef23a309827c4f0c56faf1e'")

    assert kb.rag_context("may my puppy come along?").passages[0].path == "docs/pets.md"
    assert kb.compile("docs").statements_embedded == 2
    sql.execute("UPDATE embedding SET vector = %s WHERE settings <> %s", (bytes(384), COMPARABLE[0]))
    assert kb.rag_context("may my puppy come along?").passages[0].path == "docs/pets.md"
