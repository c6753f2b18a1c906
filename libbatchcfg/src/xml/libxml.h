/* What differs between the versions of libxml2, from 2.9 on. */
#pragma once

#include <libxml/parser.h>
#include <libxml/xmlerror.h>

#if LIBXML_VERSION >= 21200
typedef const xmlError *libxml_error;
#else
typedef xmlError *libxml_error;
#endif

/* A parser that calls `handler` with `user`, or NULL. */
xmlParserCtxt *libxml_sax_parser(const xmlSAXHandler *handler, void *user);
