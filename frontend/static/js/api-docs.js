const reference = document.getElementById("reference");
// Without validatorUrl: null, Swagger would send the schema's address to its makers' site.
SwaggerUIBundle({ domNode: reference, url: reference.dataset.schema, validatorUrl: null });
