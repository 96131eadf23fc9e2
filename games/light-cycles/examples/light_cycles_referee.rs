ratrace_sdk::export_referee!(light_cycles::referee);
