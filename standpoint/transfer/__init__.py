"""Moving one study to another installation, or copying it on this one."""
