@param String url
@param String key
@template.part.copy("Send a request", "curl " + url + "/ -H \"X-Nthpool-Key: " + key + "\"")
