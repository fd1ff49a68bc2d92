"""Small files of each binary format, for the tests and the benchmark."""

import io
import zipfile

import openpyxl
import pypdf
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

WORD_NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)


def zipped(members, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def word_paragraph(text):
    return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"


def docx(body):
    document = f"<w:document {WORD_NAMESPACES}><w:body>{body}</w:body></w:document>"
    return zipped({"[Content_Types].xml": "<Types/>", "word/document.xml": document})


def xlsx(sheets, edit=None):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if edit:
        edit(workbook)
    buffer = io.BytesIO()
    workbook.save(buffer)
    return buffer.getvalue()


def pdf(pages, password=None):
    """Each page is a list of lines without brackets or backslashes."""
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    resources = DictionaryObject({NameObject(key): NameObject(name) for key, name in font.items()})
    for key in ("/F1", "/Font"):
        resources = DictionaryObject({NameObject(key): resources})
    writer = pypdf.PdfWriter()
    for lines in pages:
        page = writer.add_blank_page(595, 842)
        page[NameObject("/Resources")] = resources
        contents = DecodedStreamObject()
        shown = " ".join(f"({line}) Tj T*" for line in lines)
        contents.set_data(f"BT /F1 11 Tf 14 TL 50 800 Td {shown} ET".encode())
        page.replace_contents(contents)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="RC4-128")
    buffer = io.BytesIO()
    writer.write(buffer)
    return buffer.getvalue()


def epub(chapters, locked=False):
    """The chapters' bodies by file name, in reading order."""
    items = "".join(f'<item id="c{n}" href="{name}"/>' for n, name in enumerate(chapters))
    spine = "".join(f'<itemref idref="c{n}"/>' for n in range(len(chapters)))
    page = "<html><head><title/></head><body>{}</body></html>"
    lock = '<encryption><CipherReference URI="book/1.xhtml"/></encryption>'
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="book/a.opf"/></container>',
            "book/a.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
            **{f"book/{name}": page.format(chapters[name]) for name in sorted(chapters)},
            **({"META-INF/encryption.xml": lock} if locked else {}),
        }
    )


def odt(body):
    stopwords = '<s:style s:name="H"><s:text-properties t:display="none"/></s:style>'
    content = f'<content xmlns:t="urn:text" xmlns:s="urn:style">{stopwords}{body}</content>'
    return zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})
