"""A small language identification exercise."""

TRAINING = {
    "english": [
        "the cat is in the house",
        "we are going to the market",
        "she reads a book in the garden",
        "the children eat bread and cheese",
    ],
    "french": [
        "le chat est dans la maison",
        "nous allons au marché",
        "elle lit un livre dans le jardin",
        "les enfants mangent du pain et du fromage",
    ],
    "italian": [
        "il gatto è nella casa",
        "noi andiamo al mercato",
        "lei legge un libro nel giardino",
        "i bambini mangiano pane e formaggio",
    ],
}
MIXED = [
    ("french", "le pain est dans le jardin"),
    ("english", "the children are in the house"),
    ("italian", "il gatto è nel giardino"),
    ("french", "le pain est dans le jardin"),
    ("italian", "noi andiamo al mercato"),
    ("english", "she reads to the cat"),
]
TRAINING_FILES = {f"{name}.txt": "\n".join(lines) for name, lines in TRAINING.items()}
MIXED_FILE = {"mixed.txt": "\n".join(line for _, line in MIXED)}
TEST_FILES = {
    f"{name}-test.txt": "\n".join(line for own, line in MIXED if own == name) for name in TRAINING
}
