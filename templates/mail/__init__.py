"""The look of a mail: tables and inline styles, which are all that every mail program keeps."""
