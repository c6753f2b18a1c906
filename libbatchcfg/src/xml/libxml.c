/* Starts libxml2 once, and makes a parser in any of its versions. */
#include "xml/libxml.h"

#include <libxml/xmlschemastypes.h>
#include <pthread.h>

/* Older versions set up their tables on first use, without a lock. */
static void start(void)
{
    xmlInitParser();
    xmlSchemaInitTypes();
}

xmlParserCtxt *libxml_sax_parser(const xmlSAXHandler *handler, void *user)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
#if LIBXML_VERSION >= 21100
    return xmlNewSAXParserCtxt(handler, user);
#else
    xmlParserCtxt *parser = xmlNewParserCtxt();
    if (parser) {
        *parser->sax = *handler;
        parser->userData = user;
    }
    return parser;
#endif
}
