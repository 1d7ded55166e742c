"""Items' images: reading an archive of them, storing them, and who may see one."""
